using System;
using System.IO;
using System.Linq;
using UnityEditor;
using UnityEngine;
using Object = UnityEngine.Object;

namespace Spritereel
{
    /// <summary>Finds a sprite's pixels in its source file, since the imported texture may be compressed.</summary>
    static class SpriteFile
    {
        public static bool Accepts(Object asset)
        {
            return asset != null && (asset is Sprite || asset is Texture2D);
        }

        /// <summary>The asset's own file, or for a slice of a sheet a new PNG in `folder`.</summary>
        public static string For(Object asset, string folder)
        {
            var path = Accepts(asset) ? AssetDatabase.GetAssetPath(asset) : "";
            if (path == "" || !File.Exists(Path.GetFullPath(path)))
                throw new ArgumentException("Select a sprite or a texture that is a file of the project.");
            var sprites = AssetDatabase.LoadAllAssetsAtPath(path).OfType<Sprite>().ToArray();
            if (!(asset is Sprite) && sprites.Length > 1)
                throw new ArgumentException(asset.name + " is a sheet. Unfold it, and select one of its sprites.");
            var sprite = asset as Sprite ?? sprites.FirstOrDefault();
            var imported = AssetDatabase.LoadAssetAtPath<Texture2D>(path);
            if (sprite == null || imported == null
                || (sprite.rect.width == imported.width && sprite.rect.height == imported.height))
                return Path.GetFullPath(path);
            var file = Path.Combine(folder, "sprite.png");
            File.WriteAllBytes(file, Slice(path, imported, sprite.rect));
            return file;
        }

        static byte[] Slice(string path, Texture2D imported, Rect rect)
        {
            int width = Mathf.RoundToInt(rect.width), height = Mathf.RoundToInt(rect.height);
            var sheet = new Texture2D(2, 2, TextureFormat.RGBA32, false);
            var slice = new Texture2D(width, height, TextureFormat.RGBA32, false);
            try
            {
                if (!sheet.LoadImage(File.ReadAllBytes(Path.GetFullPath(path))))
                    throw new ArgumentException("A sprite can only be cut from a PNG or JPEG. Save " + path + " as a PNG.");
                if (sheet.width != imported.width || sheet.height != imported.height)
                    throw new ArgumentException("Unity shrinks " + path + " on import. Raise its Max Size.");
                slice.SetPixels(sheet.GetPixels(Mathf.RoundToInt(rect.x), Mathf.RoundToInt(rect.y), width, height));
                return slice.EncodeToPNG();
            }
            finally
            {
                Object.DestroyImmediate(sheet);
                Object.DestroyImmediate(slice);
            }
        }
    }
}
